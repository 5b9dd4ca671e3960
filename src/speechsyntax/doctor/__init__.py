"""`speechsyntax doctor`: whether a run can work here, and what it will cost."""

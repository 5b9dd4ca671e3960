"""The verdicts and the pages that show them, for a run or for an audit."""

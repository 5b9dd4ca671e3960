# No training: a function and a file of scores, with their plain controls.
benchmark:
  path: babyslm
  splits: [dev]
  pairs: {table: pairs/table.csv}
  outside_scores: {theirs: {syntactic-dev: theirs.txt}}
scorers: {mine: 'mine.py:score'}
scoring: {reduction: sum, trim_silence_db: 40}
controls: {scorers: [untrained, copy, linear, duration, reversed]}
twins: null

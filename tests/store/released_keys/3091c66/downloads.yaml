# LibriSpeech and BabySLM downloaded, with the lexical task and units from a pretrained encoder.
source: download
corpora:
  librispeech: {kind: librispeech, shards: 2}
  mini: {kind: librispeech, subsets: [train-clean-5], shards: 1, hours: [1, 2.5]}
apc: {n: [3]}
units: {source: facebook/hubert-base-ls960, layer: 6, unit_ms: 25}
benchmark: {tasks: [syntactic, lexical], splits: [dev]}
scorers: {mine: 'mine.py:score'}
controls: {scorers: [duration]}
ceiling: {}
twins: {learners: [units], seeds: [0], class_size: 8, takes: 4}

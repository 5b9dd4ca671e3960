# Each form of the user's own pairs, beside a copy of BabySLM, with models in local folders.
voices: [voices/anna.onnx, en_US-john-medium]
corpora:
  radio: {kind: folder, path: radio, shards: 2}
apc: {n: [3]}
units: {source: models/whisper, count: 20}
benchmark:
  path: bench
  tasks: [syntactic, lexical]
  pairs:
    table: pairs/table.csv
    german: pairs/table.csv
    blimp: pairs/blimp
    recorded: pairs/recorded.csv
    gold: pairs/gold
  voices: {german: [de_DE-thorsten-medium]}
controls: {scorers: [duration]}
ceiling: {recogniser: models/ctc, text_model: models/gpt2}
twins: null
probes: {encoders: {local: models/whisper}}

# Nothing of the user's: voiced corpora, pairs and words, with every learner and control.
corpora:
  childes: {kind: chat, epochs: 20}
  librispeech: {kind: librispeech}
apc: {n: [1, 3], layers: 2, hidden: 128, batch_size: 16, trajectory: {n: 3, every: 20}}
cpc: {}
units: {}
controls: {scorers: [untrained, copy, linear, duration, reversed]}
ceiling: {}
gan:
  width: 8
  shared_shifts: true
  seeds: [0, 2]
  experiments:
    one: {words: [year, oily, water], recordings_per_word: 1, code_size: null}
  recogniser: facebook/wav2vec2-base-960h
twins: {seeds: [0]}
probes: {encoders: {whisper-tiny: openai/whisper-tiny}}

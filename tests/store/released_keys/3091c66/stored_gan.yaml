# TIMIT, with the training in stored_gan.json for one seed and a new one for another.
gan:
  path: timit
  seeds: [5, 6]
  experiments:
    one:
      words: [rag, year]
      code_size: 2
      stored: results/store/train_gan/one-seed5-c9f0234ee8
  transcriber: {encoder: log-mel}
  recogniser: facebook/wav2vec2-base-960h
twins: null

# A folder for each word, with both listeners in local folders.
gan:
  path: spoken
  seed: 3
  experiments:
    two:
      words: [year, rag]
      samples: 32768
      placement: random
      items_per_class: 100
      pairs: true
      withheld: [year, rag]
      code: binary
      code_size: 3
      extra_codes: [[0, -2, 7]]
  sweep: {sizes: [1, 5], outputs_per_code: 6}
  transcriber: {encoder: models/whisper, training_items: 1500, calibration_items: 50}
  recogniser: models/ctc
twins: null

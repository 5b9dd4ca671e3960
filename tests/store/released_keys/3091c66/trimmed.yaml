# Trimming in the config itself, which reaches the probes and the twins. APC is off.
features: {mels: 40, window_ms: 30, hop_ms: 15, log_floor: 1.0e-6}
corpora:
  cds: {kind: chat, hours: [0.1, all]}
cpc: {layers: 1, hidden: 8, batch_size: 4, learning_rate: 0.01}
units: {source: cpc, unit_ms: 30, layers: 1, hidden: 8, batch_size: 4, learning_rate: 0.01}
benchmark: {splits: [test]}
scoring: {trim_silence_db: 30}
controls: {scorers: [untrained, copy, duration]}
demo: {sentences: 20, pairs_per_phenomenon: 4}
twins: {learners: [apc, cpc], seeds: [0, 1], steps: 10}
probes: {encoders: {hubert: facebook/hubert-base-ls960}}
compute: {precision: bfloat16}

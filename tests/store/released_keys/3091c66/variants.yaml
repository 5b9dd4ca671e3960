# Seeds, units from each network, and variants that reach each kind of step.
corpora:
  cds: {kind: chat, path: childes, shards: 1}
apc: {n: [2], seeds: [1], layers: 2, max_steps: 50, trajectory: {n: 2, every: 10, until: 30}}
cpc: {n: 4, negatives: 16, embedding: 8, hidden: 32, learning_rate: 0.0002}
units: {source: apc, apc_n: 5, layer: 1, merge_repeats: false, max_steps: 20}
benchmark: {path: babyslm, splits: [dev]}
controls: {scorers: [untrained, copy, linear, duration, reversed], reversed_n: [2]}
variants:
  trimmed: {scoring: {trim_silence_db: 40}}
  summed: {scoring: {reduction: sum}, controls: {linear_context: 2}}
  stela: {units: {source: cpc, layer: null, unit_ms: 10, layers: 3, hidden: 1024}}
  utterance: {apc: {normalisation: utterance}, units: {source: log-mel, layer: null}}
  coarse: {features: {mels: 40, hop_ms: 20}, cpc: null, units: null}
  longer: {corpora: {cds: {epochs: 9}}, compute: {precision: float32}, cpc: null, units: null}
  seeds: {apc: {seeds: [1, 2]}, cpc: {seeds: [7]}, units: {seeds: [8]}}
twins: {path: takes, class_size: 8, takes: 2, learners: [units], seeds: [3], layers: 1, n: 2}
probes: {n: [2, 4]}

# Each kind of the user's own corpus.
corpora:
  childes: {kind: chat, path: childes, shards: 2, exclude: [Eng-UK/*], hours: [all, 0.5]}
  chats:
    kind: chat
    path: chats
    media: tapes
    trimming: {roles: [mother, Father], min_seconds: 0.5, max_seconds: 9, keep_child_overlap: false}
  libri: {kind: librispeech, path: libri, subsets: [train-clean-5]}
  radio: {kind: folder, path: radio, piece_seconds: 5, shards: 1, exclude: [jingles]}
  home: {kind: segments, path: home}
  home-cds: {kind: segments, path: home, speech: child-directed, speakers: {Anna: Mother}}
  home-overheard: {kind: segments, path: home, speech: overheard, speakers: {Anna: Mother}}
  lab-cds: {kind: segments, path: lab, speech: child-directed, speakers: {Anna: Adult}}
  lab-overheard: {kind: segments, path: lab, speech: overheard, speakers: {Anna: Adult}}
  lab-chosen: {kind: segments, path: lab, addressees: [T, A]}
apc: {n: [3], validation_share: 0.1}
benchmark: {pairs: {gold: pairs/gold}}
controls: {scorers: []}
twins: null
probes: null

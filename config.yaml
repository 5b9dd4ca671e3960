# yaml-language-server: $schema=workflow/schemas/config.schema.json
# Every setting. As it stands this is the demo: it needs no data, and its speech is synthetic.
# Edit it, or put your changes in another file and name that with --configfile, as in
#   snakemake --cores 8 --configfile workflow/presets/mini.yaml
# That file's values and lists replace these, and what it leaves out stays as it is here.
# Paths start from the folder that gets results/. "Paper" marks the value that a paper used.

# Where data with no path come from. demo: made by Piper, a speech synthesiser. download: real data.
source: demo

# The Piper voices that speak the demo and your own sentences: names, or paths to .onnx files.
voices: [en_US-ljspeech-medium, en_US-john-medium]

# The speech to train on: see docs/corpora.md. A model is trained for each corpus, apc.n and seed.
# You choose the names, and renaming a corpus retrains it. Set a corpus to null to leave it out.
corpora:
  childes:
    kind: chat # chat, librispeech, providence, folder (any audio) or segments (annotated audio)
    path: null # the corpus's folder; for chat, that of the .cha files
    media: null # the folder of audio or video, if apart from the transcripts. Same subfolders
    missing_media: 0.1 # stop if more than this share of the timed transcripts has no audio
    speech: null # child-directed, overheard, audiobook or other. null: as is usual for its kind
    hours: [] # such as [1, 10, all]: train on each amount, for results/learning_curve.pdf
    expected_hours: null # `speechsyntax doctor` reports a problem if it finds far fewer
    epochs: 20 # passes over the corpus. Paper: 5
    exclude: [] # to leave out: recordings, folders or patterns such as "Eng-NA/Brown/*"
    shards: 16 # how many jobs extract the features. Changing it retrains
    trimming: # which utterances are kept: by default, those of adults
      roles: [Mother, Father, Grandmother, Grandfather, Adult, Target_Adult, Investigator,
              Caretaker, Teacher, Therapist, Doctor, Nurse, Justice, Attorney]
      min_seconds: 0.1
      max_seconds: 30 # longer utterances mostly have a mistyped time
      keep_child_overlap: true # keep adult speech that overlaps a child's. The paper does not say
      rule: ours # or kando, for the first author's own choice of utterances: see docs/corpora.md
  librispeech:
    kind: librispeech
    path: null
    subsets: [] # empty: every train-* subset there. Paper: all three
    shards: 16
    epochs: 20 # paper: 25
  # podcasts: {kind: folder, path: /data/podcasts, piece_seconds: 15, epochs: 5}
  # home: # ELAN, TextGrid, RTTM, ChildProject or a table. It also takes media and trimming
  #   kind: segments
  #   path: /data/home
  #   speech: overheard # if the annotations say who is spoken to, keep only this kind
  #   addressees: [] # or list the addressee codes to keep, such as [A, P]
  #   speakers: {Anna: Adult, Tom: Child} # each speaker's role, if the labels do not say
  #   pauses: [xx] # the texts that mark a pause, besides the usual ones

# The log-mel spectrogram that the models hear, one frame for each hop. The paper gives no values.
features:
  mels: 80
  window_ms: 25
  hop_ms: 10
  log_floor: 1.0e-8 # quieter sound counts as this power, which is that of 16-bit rounding noise

# Kando & Miyao's model, APC, learns to predict the sound that comes next: see docs/kando-miyao.md.
# Set apc to null to train none.
apc:
  n: [1, 3, 5, 10] # how many frames ahead to predict; a model for each. Paper: 1 to 16
  seeds: [0] # a training for each. With three or more, intervals include their variation
  layers: 2 # paper: 3
  hidden: 128 # paper: 512
  batch_size: 16 # utterances. Paper: 256
  learning_rate: 0.003 # paper: 0.001
  weight_decay: 0.01
  clip_norm: 5 # gradients are scaled down to this norm at most
  normalisation: corpus # scale features by the corpus; or by utterance, which leaks later frames
  max_steps: null # stop after this many steps, even if epochs are left
  validation_share: 0.01 # of the utterances, kept out of training. Paper: 0.01
  trajectory: # Figure 2, accuracy during training. Changing these retrains the models with this n
    n: 3 # paper: 3
    every: 20 # steps between saved copies of the model. Paper: 100
    until: 6300 # the last step at which a copy is saved. Paper: 6300

# Two more models: see docs/learners.md. cpc learns to tell coming frames from others. units turns
# speech into a sequence of symbols, and learns to predict the next.
# `cpc: {}` or `units: {}` turns one on, with the values below. Each also takes seeds, layers,
# hidden, batch_size, learning_rate and max_steps, which are otherwise apc's.
# figure1.pdf trains neither; results/learners.pdf shows them.
cpc: null
#   n: 12 # how many coming frames it must pick out
#   negatives: 128 # how many wrong frames each is mixed with
#   embedding: 64 # the length of the vector that stands for a frame
units: null
#   source: log-mel # or apc, cpc, or a pretrained speech encoder's name or folder
#   layer: null # of the source. null: the last
#   apc_n: 3 # if the source is apc
#   count: 50 # how many different units there are
#   unit_ms: 40 # each stretch of this length becomes one unit
#   merge_repeats: true # a run of the same unit counts as one

# The test: pairs of sentences, one grammatical and one not. By default they are BabySLM's.
benchmark:
  path: null # a folder above BabySLM's unpacked archives
  tasks: [syntactic] # add lexical, to test real words against made-up ones
  splits: [dev, test]
  # Your own sets, under any names: {islands: islands.csv}. Each is a table of sentences or of
  # recordings, BLiMP's or Zorro's files, or a gold.csv alone or in a folder with its audio.
  # See docs/pairs.md. For a set named blimp or zorro, results/methods.txt cites that benchmark.
  pairs: {}
  # Voices for one set, such as one in another language: {german: [de_DE-thorsten-medium]}
  voices: {}
  # Scores that other models have already given, by set: {STELA: {syntactic-dev: stela.txt}}
  outside_scores: {}
  # Pairs that share words are not independent, and the intervals are widened for that. To group a
  # set's pairs by its own columns instead: {islands: [item, speaker]}. See docs/statistics.md.
  clusters: {}

# Your own models: {mine: {function: 'mine.py:score', files: [weights.pt]}}. The function takes a
# clip, as float32 samples at 16 kHz, and returns a number; higher is likelier. It is scored again
# when its file or one of `files` changes; with no list, in every run. See docs/your-model.md.
scorers: {}
#   mine:
#     function: 'mine.py:load'
#     files: []
#     arguments: {checkpoint: [step-1000.pt, step-2000.pt]} # load(checkpoint) returns the function
#     batch_size: 16 # the function then takes a list of clips, and returns a number for each
#   untrained-mine: {function: 'mine.py:untrained', files: [], control_for: mine}

# How a model's errors on a clip become the clip's score.
scoring:
  reduction: mean # or sum over the frames. Paper: mean
  trim_silence_db: null # such as 40: ignore a clip's ends where 40 dB below its peak. Paper: none

# Scorers that know no syntax, such as a clip's duration. A model must beat them to show any.
controls:
  scorers: [untrained, copy, linear, reversed, duration, loudness, edge_silence]
  reversed_n: [3] # for these values of apc.n, one more model is trained on speech played backwards
  linear_context: 4 # frames that the linear predictor sees

# Checks that the right answer can be heard: a recogniser writes down each clip, and a text model
# scores the words. For English only. It is slow on a CPU (see docs/speed.md), so
# figure1.pdf does not wait for it. Set ceiling to null to do without.
ceiling:
  recogniser: facebook/wav2vec2-base-960h # the name or folder of a CTC speech recogniser
  text_model: distilbert/distilgpt2 # the name or folder of a causal language model
  in_report: null # true or false. null: only if the run trains a model

# Repeat the study with some settings changed, and compare: {summed: {scoring: {reduction: sum}}}.
variants: {}

# Beguš, Lu & Wang's GANs learn to say single words; do they also join them? A code, which is a few
# of the generator's inputs, picks the word. See docs/begus-lu-wang.md. Set gan to null to train none.
gan:
  path: null # TIMIT, or a folder with a folder of recordings for each word
  width: 8 # the networks' size: the channels in the layer nearest the waveform. Paper: 64
  batch_size: 8 # paper: 64
  learning_rate: 0.0005 # paper: 0.0001
  critic_updates: 3 # of the discriminator, for each update of the generator. Paper: 5
  penalty_weight: 10 # of the gradient penalty. Paper: 10
  shared_shifts: true # the same phase shuffle for real and fake clips, for small batches. Paper: false
  seed: 0
  seeds: [] # in place of seed, such as [0, 1, 2]. Intervals then include their variation
  experiments: # the paper's four are in workflow/presets/paper.yaml; null takes one out
    two-second-one-word:
      words: [suit, under, water] # paper: also box and greasy
      samples: 32768 # a clip's length at 16 kHz: two seconds. Or 16384, for one
      placement: random # where the word lies in its clip. Or left, for the start
      items_per_class: 100 # training clips for each word or pair. null: one for each recording
      recordings_per_word: 1 # null: all
      pairs: false # true also trains on clips of two words, in every order
      withheld: [] # two words that are never in the same training clip
      code: one-hot # as in the paper's ciwGAN; or binary, as in its fiwGAN
      code_size: null # how many numbers the code has. null: one for each word
      draw_with_replacement: false # true draws binary codes as the authors do, not equally often
      steps: 7000 # paper: 8956
      extra_codes: [] # more codes to try after training, such as [[0, -2, 7]]
      stored: null # a finished training's folder, or a list of them, to use in place of a new one
  sweep: # the codes that are tried after training
    sizes: [1, 2, 5, 50] # a code's nonzero numbers are set to plus and minus each of these
    outputs_per_code: 20 # paper: 10 or 20. Judging the best code needs 20, or several seeds
  transcriber: # the first of two models that write down the outputs. It is trained on your words
    encoder: log-mel # or a Whisper model's name or folder
    training_items: 4000
    calibration_items: 100 # clips of each kind with known words, to measure both models' errors
  # The second model that writes them down: a Whisper model's name or folder. A verdict needs both
  # to agree, so with null the verdicts are inconclusive.
  recogniser: openai/whisper-tiny
  language: en # of the words, for the recogniser
  listening_clips: 20 # for people to hear in results/listen.html: 7 × this for each experiment
  # What people heard: a path, or a list. Files saved from listen.html, or edited concatenation.csv.
  transcripts: null

# Two made-up languages with the same words and opposite rules. A model that learns rules should
# prefer those of the language it heard. Ask for results/twins.pdf: see docs/twins.md.
twins:
  in_report: false # true adds them to the report, so a run with no target makes them
  learners: [] # such as [apc]. Empty: apc, cpc and units, whether or not they are on above
  path: null # a folder with a folder of recordings for each word. null: voiced by Piper
  class_size: 16 # words in each word class: even, 8 to 16. In all, 6 × class_size + 4 are needed
  takes: 8 # recordings used of each word. A quarter of them are kept for the tests
  seeds: [0, 1, 2] # as many further seeds are trained, to show how much seeds alone differ
  n: 3 # how many frames ahead APC predicts. The sizes below hold for every learner here
  layers: 2
  hidden: 128
  batch_size: 16
  learning_rate: 0.003
  steps: 1000
  marked: # two more languages, in which agreement is shown by marker words. null leaves them out
    learners: [apc] # of those above. workflow/presets/agreement.yaml has all three, and more n
    n: [16] # how many frames ahead APC predicts
    steps: 500

# Can a classifier tell grammatical sentences from a model's hidden layers? Ask for
# results/probes.pdf: see docs/learners.md.
probes:
  in_report: false # true adds them to the report, so a run with no target makes them
  n: [] # the APC models to probe. Empty: apc.trajectory.n. The other learners are probed if on
  encoders: # any transformers speech encoders, by name or folder; null takes one out
    whisper-tiny: openai/whisper-tiny

# How much synthetic speech the demo makes.
demo:
  sentences: 200 # in each corpus
  pairs_per_phenomenon: 32 # in each split
  takes_per_word: 20 # recordings of each of the GAN's words

figures:
  width_inches: 7
  font_size: 8
  # A seaborn palette such as Dark2, or a list such as [navy, "#de8f05"]. null: safe for colour-blind readers
  colours: null
  style: ticks # or white, whitegrid, dark or darkgrid

# The hardware. Changing precision retrains the models; changing the rest reruns nothing.
compute:
  device: auto # a GPU when there is one; or cpu, or cuda
  precision: auto # bfloat16 where the hardware has it; or float32. Scores are always float32
  threads: 1 # for each training job. Raise it when there are fewer jobs than cores
  memory_gb: null # the most that an APC job may use, on its GPU or CPU. null: a share of what there is
  save_every_seconds: 300 # how often a training is saved, so that it can resume

# snakemake --profile workflow/profiles/slurm --configfile workflow/presets/paper.yaml
# Snakemake reads a value that starts with ? as Python.

__use_yte__: true

__variables__: # your cluster, in one place
  account: "" # empty: your default, after a harmless warning that none could be guessed
  cluster: "" # only to submit to another cluster than the one that you are logged in to
  partition: "" # for CPU jobs. Empty: the cluster's default
  gpu_partition: ""
  gpus: 1 # for each training or scoring job; 0 to use CPUs only
  gpu_model: "" # such as a100, if your cluster wants the card named
  use_gres: false # true if your cluster takes --gres=gpu:1 and not --gpus=1
  training_minutes: 720 # within the partition's limit. A longer training resumes in a new job

executor: slurm
jobs: 100
local-cores: 2 # on the submitting host: downloads, small tables and figures
retries: 5 # here and not on the rules, where they would also repeat inside a dying allocation
slurm-requeue: true
keep-going: true
rerun-incomplete: true
latency-wait: 60
# sacct never answers without slurmdbd. With it, the plugin takes "CANCELLED by 123" for running.
# But only sacct sees another cluster.
slurm-status-command: ?"sacct" if cluster else "squeue"
# The plugin turns to sacct if MinJobAge is under three times this, and may poll 180 s apart.
slurm-init-seconds-before-status-checks: 70

# CPUs are each rule's threads: compute.threads for the rules with a GPU, and otherwise one.
default-resources:
  ?if account:
    slurm_account: ?repr(account)
  ?if cluster:
    clusters: ?repr(cluster)
  ?if partition:
    slurm_partition: ?repr(partition)
  mem_mb: 4000
  runtime: 60

set-resources:
  ?for rule in ("features", "split", "stimuli", "segments", "voice_pairs"):
    ?rule:
      runtime: 240
  accuracy:
    mem_mb: 8000
  ?for rule in ("train_apc", "train_gan", "score_apc", "score_snapshots", "sweep", "transcriber", "transcribe"):
    ?rule:
      mem_mb: 16000
      runtime: ?training_minutes if rule.startswith("train_") else 120
      # One or the other: given both, the plugin would send both flags.
      ?if gpus and use_gres:
        gres: ?repr(":".join(filter(None, ["gpu", gpu_model, str(gpus)])))
      ?if gpus and not use_gres:
        gpu: ?gpus
      ?if gpus and gpu_model and not use_gres:
        gpu_model: ?repr(gpu_model)
      ?if gpus and gpu_partition:
        slurm_partition: ?repr(gpu_partition)

"""Downloads, voices, pretrained models, and the demo's inputs."""

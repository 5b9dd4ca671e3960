"""What APC and the GANs share: device, checkpoints, resume and progress."""

"""Keys, jobs, manifests and provenance. Nothing here knows of speech."""

"""Keys, steps, jobs, publishing and provenance. Nothing here knows of speech."""

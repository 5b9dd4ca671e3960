"""Linear probes: can grammaticality be read out of a layer, where a score does not show it?"""

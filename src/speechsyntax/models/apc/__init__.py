"""Autoregressive predictive coding (Kando & Miyao)."""

"""The models that need the `neural` extra. Only this package imports torch."""

import os

# A download was asked for. Reports of use, and asking the hub to convert a network, were not.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")

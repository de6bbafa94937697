"""TensorFlow and Keras, set up to keep quiet. Only a process that trains imports this module."""

import os

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# On Intel processors oneDNN announces itself whatever the log level, and varies the rounding.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")

import keras
import tensorflow as tf

__all__ = ["keras", "tf"]

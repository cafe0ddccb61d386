"""Superseded by safe_writing."""

from kiebitz.storage.safe_writing import refuse_taken as refuse_taken
from kiebitz.storage.safe_writing import write_new as write_new

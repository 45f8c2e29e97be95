"""A loopback server that speaks for the vendors, knows the truth about each board, and injects faults.

It shares no code with the adapters, so that one cannot be wrong in the same way as the other.
Point LADDER_FETCH_ORIGIN at `Simulator.origin`.
"""

from ladder.simulator.board import SimulatedBoard, SimulatedJob
from ladder.simulator.faults import FAULTS, faults_for
from ladder.simulator.limits import Limit
from ladder.simulator.quirks import QUIRKS, quirks_for
from ladder.simulator.server import Simulator

__all__ = ["FAULTS", "QUIRKS", "Limit", "SimulatedBoard", "SimulatedJob", "Simulator", "faults_for", "quirks_for"]

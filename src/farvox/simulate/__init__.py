"""Generated voices, rooms and noise; and the rig that records a close-talk corpus from afar."""

"""The sections, by subject. `benchmarks.peers.section` says how to add one."""

# R and bnlearn, for the benchmark's peers. Blanketbench finds them through BLANKETBENCH_PEERS.
channels:
  - conda-forge
dependencies:
  - r-bnlearn=5.1

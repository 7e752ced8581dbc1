# 512 GPUs on 51.2T Ethernet, cabled port to port. Servers near their leaves get copper splitters, the rest optics.
name: RoCE pod
issue: {revision: A}
floorplan: ../floorplans/four-rows.yaml

servers:
  gpu: {model: hgx-cx7, count: 64, per_rack: 4}

fabrics:
  roce:
    servers: gpu
    protocol: ethernet
    speed: 400G
    leaf: eth-64x800g-osfp
    spine: eth-64x800g-osfp
    rails: 1 # all of a server's NICs go to one leaf, which can then stand beside it
    cabling: direct

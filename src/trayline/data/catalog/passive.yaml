# Cords, trunks and panels. They are specifications that any maker can fill, so each `mpn` is a code, not a maker's
# number. Prices are indicative, in USD. Connectors are the low-loss kind, which NVIDIA requires.
cords:
  cord-mpo12-om4-apc: &cord
    mpn: CORD-MPO12-OM4-APC-B-FF-{m}M
    source: SCR; stock lengths are customary
    price: 30
    price_per_m: 1.5
    fiber: OM4
    connector: MPO-12
    fibers: 8
    type: B
    polish: APC
    pins: female
    loss_db: 0.35
    lengths: [1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 35, 40, 45, 50]
    diameter_mm: 3
    weight_g_m: 9
  cord-mpo12-om4-upc: {<<: *cord, mpn: "CORD-MPO12-OM4-UPC-B-FF-{m}M", polish: UPC}
  cord-mpo16-om4-apc:
    {<<: *cord, mpn: "CORD-MPO16-OM4-APC-B-FF-{m}M", connector: MPO-16, fibers: 16, price: 60, price_per_m: 3}
  cord-mpo12-os2-apc: &single-mode
    <<: *cord
    mpn: CORD-MPO12-OS2-APC-B-FF-{m}M
    fiber: OS2
    lengths: [2, 3, 5, 7, 10, 15, 20, 25, 30, 35, 40, 45, 50] # a single-mode channel is at least 2 m
  cord-lc-os2-upc:
    <<: *single-mode
    mpn: CORD-LC-OS2-UPC-AB-{m}M
    price: 8
    price_per_m: 0.3
    connector: LC
    fibers: 2
    type: A-to-B
    polish: UPC
    loss_db: 0.25
    diameter_mm: 2
    weight_g_m: 5

trunks: # prices are per leg
  trunk-mpo12-om4-apc: &trunk
    mpn: TRUNK-MPO12-OM4-APC-B-MM-{fibers}F-{m}M
    source: SCR; diameters of 16, 24 and 144 fibres from Corning EDGE at second hand, the rest estimated
    price: 50
    price_per_m: 1
    fiber: OM4
    connector: MPO-12
    leg_fibers: 8
    type: B
    polish: APC
    pins: male
    loss_db: 0.35
    lengths: [3]
    sizes:
      8: {diameter_mm: 5.5, weight_g_m: 30}
      16: &f16 {diameter_mm: 7.0, weight_g_m: 40}
      24: {diameter_mm: 7.7, weight_g_m: 50}
      48: &f48 {diameter_mm: 8.5, weight_g_m: 65}
      72: {diameter_mm: 9.5, weight_g_m: 80}
      96: &f96 {diameter_mm: 10.5, weight_g_m: 95}
      144: &f144 {diameter_mm: 12.5, weight_g_m: 130}
  trunk-mpo12-om4-upc: {<<: *trunk, mpn: "TRUNK-MPO12-OM4-UPC-B-MM-{fibers}F-{m}M", polish: UPC}
  trunk-mpo12-os2-apc: {<<: *trunk, mpn: "TRUNK-MPO12-OS2-APC-B-MM-{fibers}F-{m}M", fiber: OS2}
  trunk-mpo16-om4-apc:
    <<: *trunk
    mpn: TRUNK-MPO16-OM4-APC-B-MM-{fibers}F-{m}M
    price: 100
    price_per_m: 2
    connector: MPO-16
    leg_fibers: 16
    sizes: {16: *f16, 48: *f48, 96: *f96, 144: *f144}

panels:
  panel-1u-4:
    mpn: PANEL-1U-4SLOT
    description: Fibre panel, 1U, 4 slots for adapter plates
    source: FS FHD in DTL; weight estimated
    price: 150
    weight_kg: 4
    slots: 4
    ports_per_slot: 12

plates:
  plate-mpo12-a: &plate
    mpn: PLATE-12xMPO12-A
    description: Adapter plate, 12 x MPO-12, type A (key up to key down)
    source: FS FHD in DTL
    price: 96
    ports: 12
    connector: MPO-12
    type: A
  plate-mpo12-b:
    <<: *plate
    mpn: PLATE-12xMPO12-B
    description: Adapter plate, 12 x MPO-12, type B (key up to key up)
    type: B
  plate-mpo16-a:
    <<: *plate
    mpn: PLATE-12xMPO16-A
    description: Adapter plate, 12 x MPO-16, type A (key up to key down)
    connector: MPO-16

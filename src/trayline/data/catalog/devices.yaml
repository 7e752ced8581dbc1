# Servers and switches. docs/catalog.md explains the keys and the abbreviations in `source`.
# No maker publishes where its cages lie on the face: every `span` here is an estimate.
models:
  dgx-a100:
    manufacturer: NVIDIA
    mpn: DGX A100
    description: DGX A100, 8 x 200G QSFP56
    source: DTL; port names from public launch scripts; cage numbers unconfirmed
    height_u: 6
    weight_kg: 123.2
    watts: 6500
    cages:
      - {numbers: 1-8, group: compute, form: QSFP56 4x50G, span: [-0.18, 0.18]}
    ports:
      - {at: 1, name: [mlx5_0, ibp12s0]}
      - {at: 2, name: [mlx5_1, ibp18s0]}
      - {at: 3, name: [mlx5_2, ibp75s0]}
      - {at: 4, name: [mlx5_3, ibp84s0]}
      - {at: 5, name: [mlx5_6, ibp141s0]}
      - {at: 6, name: [mlx5_7, ibp148s0]}
      - {at: 7, name: [mlx5_8, ibp186s0]}
      - {at: 8, name: [mlx5_9, ibp204s0]}
  dgx-h100: &dgx
    manufacturer: NVIDIA
    mpn: DGX H100
    description: DGX H100, 8 x 400G in 4 twin-port OSFP
    source: UG tables 5 and 6
    height_u: 8
    weight_kg: 130.5
    watts: 10200
    cages:
      - {numbers: 1-4, group: compute, form: flat OSFP 8x100G, span: [-0.06, 0.06], ports: {2: "OSFP{cage}P{share}"}}
    ports: # in GPU order, which is rail order and is not cage order
      - {at: 4/2, name: [mlx5_0, ibp24s0]}
      - {at: 3/2, name: [mlx5_3, ibp64s0]}
      - {at: 3/1, name: [mlx5_4, ibp79s0]}
      - {at: 4/1, name: [mlx5_5, ibp94s0]}
      - {at: 1/2, name: [mlx5_6, ibp154s0]}
      - {at: 2/2, name: [mlx5_9, ibp192s0]}
      - {at: 2/1, name: [mlx5_10, ibp206s0]}
      - {at: 1/1, name: [mlx5_11, ibp220s0]}
  dgx-b200:
    <<: *dgx
    mpn: DGX B200
    description: DGX B200, 8 x 400G in 4 twin-port OSFP
    source: DTL; UG at second hand
    height_u: 10
    weight_kg: 142.4
    watts: 14300
    ports:
      - {at: 4/2, name: [mlx5_4, ibp24s0]}
      - {at: 3/2, name: [mlx5_7, ibp64s0]}
      - {at: 3/1, name: [mlx5_8, ibp79s0]}
      - {at: 4/1, name: [mlx5_9, ibp94s0]}
      - {at: 1/2, name: [mlx5_10, ibp154s0]}
      - {at: 2/2, name: [mlx5_13, ibp192s0]}
      - {at: 2/1, name: [mlx5_14, ibp206s0]}
      - {at: 1/1, name: [mlx5_15, ibp220s0]}
  hgx-cx7: &hgx
    description: HGX server, 8 x 400G ConnectX-7 OSFP
    source: a stand-in with a DGX H100's size, weight and power
    height_u: 8
    weight_kg: 130.5
    watts: 10200
    cages:
      - {numbers: 1-8, group: compute, form: flat OSFP 4x100G, span: [-0.18, 0.18], ports: {1: "mlx5_{cage0}"}}
  hgx-bf3:
    <<: *hgx
    description: HGX server, 8 x 400G BlueField-3 QSFP112
    cages:
      - {numbers: 1-8, group: compute, form: QSFP112 4x100G, span: [-0.18, 0.18], ports: {1: "mlx5_{cage0}"}}

  qm8700:
    manufacturer: NVIDIA
    mpn: QM8700
    description: Quantum HDR InfiniBand switch, 40 x 200G QSFP56, power-to-connector airflow
    source: DTL; weight, power and airflow unconfirmed
    height_u: 1
    weight_kg: 12.5
    watts: 253
    cages:
      - {numbers: 1-40, form: QSFP56 4x50G, protocols: infiniband, rows: 2, ports: {1: ["IB1/{cage}"]}}
  qm9700:
    manufacturer: NVIDIA
    mpn: QM9700
    description: Quantum-2 NDR InfiniBand switch, 64 x 400G in 32 twin-port OSFP, power-to-connector airflow
    source: DTL; UG at second hand; airflow as the RA orders it
    height_u: 1
    weight_kg: 14.8
    watts: 747
    cages:
      - numbers: 1-32
        form: finned OSFP 8x100G
        protocols: infiniband
        max_watts: 17
        rows: 2
        ports: {2: ["1/{cage}/{share}", "IB1/{cage}/{share}"]}
  sn5600:
    manufacturer: NVIDIA
    mpn: SN5600
    description: Spectrum-4 Ethernet switch, 64 x 800G OSFP, connector-to-power airflow
    source: UG, DTL, CL; that its ports face the rack's front is unconfirmed
    height_u: 2
    weight_kg: 23.5
    watts: 940
    cages:
      - &osfp800
        numbers: 1-64
        form: finned OSFP 8x100G
        protocols: ethernet
        max_watts: 18
        face: front
        rows: 4
        ports: {1: "swp{cage}", 2: "swp{cage}s{share0}"}
  eth-64x800g-osfp: &ethernet
    description: 51.2T Ethernet switch, 64 x 800G OSFP
    source: a stand-in with an SN5600's size, weight and power
    height_u: 2
    weight_kg: 23.5
    watts: 940
    cages:
      - {<<: *osfp800, face: rear, ports: {1: "{cage}", 2: "{cage}/{share}"}}
  eth-64x400g-qsfpdd:
    <<: *ethernet
    description: 25.6T Ethernet switch, 64 x 400G QSFP-DD
    cages:
      - {numbers: 1-64, form: QSFP-DD 8x50G, protocols: ethernet, rows: 4}

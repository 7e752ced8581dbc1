# Switches. Watts are with passive cables; the modules that a plan fits are added to them.
# Every `span` is an estimate, and so is the face that a management port is on.
models:
  sb7800:
    manufacturer: NVIDIA
    mpn: SB7800
    description: Switch-IB 2 EDR InfiniBand switch, 36 x 100G QSFP28, power-to-connector airflow
    source: DTL; weight, power and airflow unconfirmed
    height_u: 1
    weight_kg: 11
    watts: 136
    cages:
      - {numbers: 1-36, form: QSFP28 4x25G, protocols: infiniband, rows: 2, ports: {1: "IB1/{cage}"}}
      - &mgmt {names: mgmt0, group: mgmt, form: RJ45 1x1G, protocols: ethernet, face: front, span: 0.21}
  qm8700:
    manufacturer: NVIDIA
    mpn: QM8700
    description: Quantum HDR InfiniBand switch, 40 x 200G QSFP56, power-to-connector airflow
    source: DTL; weight, power, airflow and the split unconfirmed
    height_u: 1
    weight_kg: 12.5
    watts: 253
    cages:
      - numbers: 1-40
        form: QSFP56 4x50G
        also: QSFP28 4x25G
        protocols: infiniband
        rows: 2
        ports: {1: "IB1/{cage}", 2: "IB1/{cage}/{share}"}
      - *mgmt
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
        also: {finned OSFP 8x50G: 2}
        protocols: infiniband
        max_watts: 17
        rows: 2
        ports:
          2: ["1/{cage}/{share}", "IB1/{cage}/{share}"]
          4: ["1/{cage}/{half}/{part}", "IB1/{cage}/{half}/{part}"]
      - *mgmt
  q3400:
    manufacturer: NVIDIA
    mpn: Q3400-RA
    description: Quantum-X800 XDR InfiniBand switch, 144 x 800G in 72 twin-port OSFP, connector-to-power airflow
    source: DTL; data sheet at second hand; the lanes of its UFM cage are unconfirmed
    height_u: 4
    weight_kg: 60
    watts: 2900
    cages:
      - {numbers: 1-72, form: finned OSFP 8x200G, protocols: infiniband, face: front, rows: 4, ports: {2: "sw{cage}p{share}"}}
      - {names: fnm, group: mgmt, form: finned OSFP 8x100G, protocols: infiniband, face: front, span: 0.18, ports: {2: "{cage}{share}"}}
      - &eth0 {<<: *mgmt, names: eth0, aliases: mgmt0}

  sn2201:
    manufacturer: NVIDIA
    mpn: SN2201
    description: Spectrum Ethernet switch, 48 x 1G RJ45 and 4 x 100G QSFP28, power-to-connector airflow
    source: DTL, CL; UG at second hand
    height_u: 1
    weight_kg: 7.4
    watts: 98
    cages:
      - &access {numbers: 1-48, form: RJ45 1x1G, protocols: ethernet, rows: 2, span: [-0.2, 0.14], ports: {1: "swp{cage}"}}
      - &qsfp28
        numbers: 49-52
        form: QSFP28 4x25G
        protocols: ethernet
        rows: 2
        span: [0.17, 0.19]
        ports: &swp {1: "swp{cage}", 2: "swp{cage}s{share0}", 4: "swp{cage}s{share0}"}
      - {<<: *eth0, face: rear}
  sn2410:
    manufacturer: NVIDIA
    mpn: SN2410
    description: Spectrum Ethernet switch, 48 x 25G SFP28 and 8 x 100G QSFP28, power-to-connector airflow
    source: DTL, CL; weight, power and airflow unconfirmed
    height_u: 1
    weight_kg: 8.5
    watts: 165
    cages:
      - {<<: *access, form: SFP28 1x25G, span: [-0.2, 0.12]}
      - {<<: *qsfp28, numbers: 49-56, span: [0.14, 0.2], disables_next: 4}
      - *eth0
  sn2700:
    manufacturer: NVIDIA
    mpn: SN2700
    description: Spectrum Ethernet switch, 32 x 100G QSFP28, power-to-connector airflow
    source: DTL, CL; power and airflow unconfirmed
    height_u: 1
    weight_kg: 11.1
    watts: 150
    cages: [{<<: *qsfp28, numbers: 1-32, span: [-0.2, 0.2], disables_next: 4}, *eth0]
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
        also: {finned OSFP 8x50G: 2}
        protocols: ethernet
        max_watts: 18
        face: front
        rows: 4
        ports: {<<: *swp, 8: "swp{cage}s{share0}"}
        disables_next: 8
      - {<<: *access, numbers: 65, group: mgmt, form: SFP28 1x25G, face: front, rows: 1, span: -0.21}
      - *eth0

  eth-64x800g-osfp: &ethernet
    description: 51.2T Ethernet switch, 64 x 800G OSFP
    source: a stand-in with an SN5600's size, weight and power
    height_u: 2
    weight_kg: 23.5
    watts: 940
    cages:
      - &any800
        <<: *osfp800
        face: rear
        ports: {1: "{cage}", 2: "{cage}/{share}", 4: "{cage}/{share}"}
        disables_next: []
      - &rear-mgmt {<<: *mgmt, face: rear}
  eth-64x800g-qsfpdd:
    <<: *ethernet
    description: 51.2T Ethernet switch, 64 x 800G QSFP-DD
    cages: [{<<: *any800, form: QSFP-DD 8x100G, also: {QSFP-DD 8x50G: 2}}, *rear-mgmt]
  eth-128x400g-qsfp112:
    <<: *ethernet
    description: 51.2T Ethernet switch, 128 x 400G QSFP112
    source: a stand-in with an SN5600's weight and power
    height_u: 4
    cages:
      - {numbers: 1-128, form: QSFP112 4x100G, also: [QSFP56 4x50G, QSFP28 4x25G], protocols: ethernet, rows: 8}
      - *rear-mgmt
  eth-64x400g-qsfpdd:
    <<: *ethernet
    description: 25.6T Ethernet switch, 64 x 400G QSFP-DD
    cages:
      - numbers: 1-64
        form: QSFP-DD 8x50G
        also: [QSFP56 4x50G, QSFP28 4x25G]
        protocols: ethernet
        rows: 4
        ports: {1: "{cage}", 2: "{cage}/{share}", 4: "{cage}/{share}"}
      - *rear-mgmt

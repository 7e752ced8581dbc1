# Transceivers. Prices are indicative, in USD, for third-party equivalents. Watts are the maximum where one is published.
modules:
  MMA4Z00-NS: &twin-sr4
    manufacturer: NVIDIA
    description: 2 x 400G SR4 twin-port OSFP, finned, 2 x MPO-12 APC, multimode, 50 m
    source: LinkX, SCR; budget unconfirmed
    price: 750
    media: SR
    form: finned OSFP 8x100G
    protocols: [infiniband, ethernet]
    watts: 17
    sockets: 2
    connector: MPO-12
    polish: APC
    lanes: 4
    lane_gbps: 100
    reach: {OM3: 30, OM4: 50, OM5: 50}
    budget_db: {OM3: 1.6, OM4: 1.7, OM5: 1.7}
  MMA4Z00-NS-FLT:
    <<: *twin-sr4
    description: 2 x 400G SR4 twin-port OSFP, flat top, 2 x MPO-12 APC, multimode, 50 m
    form: flat OSFP 8x100G
  MMA4Z00-NS400: &sr4
    <<: *twin-sr4
    description: 400G SR4 OSFP, flat top, MPO-12 APC, multimode, 50 m
    price: 500
    form: flat OSFP 4x100G
    watts: 8.5
    sockets: 1
  MMA1Z00-NS400:
    <<: *sr4
    description: 400G SR4 QSFP112, MPO-12 APC, multimode, 50 m
    form: QSFP112 4x100G

  MMS4X00-NM: &twin-dr4
    <<: *twin-sr4
    description: 2 x 400G DR4 twin-port OSFP, finned, 2 x MPO-12 APC, single-mode, 500 m
    source: LinkX, pi4; budget unconfirmed
    price: 1100
    media: DR
    reach: {OS2: 500}
    budget_db: {OS2: 3.0}
  MMS4X00-NM-FLT:
    <<: *twin-dr4
    description: 2 x 400G DR4 twin-port OSFP, flat top, 2 x MPO-12 APC, single-mode, 500 m
    form: flat OSFP 8x100G
  MMS4X00-NS:
    <<: *twin-dr4
    description: 2 x 400G DR4 twin-port OSFP, finned, 2 x MPO-12 APC, single-mode, 100 m
    reach: {OS2: 100}
  MMS4X00-NS-FLT:
    <<: *twin-dr4
    description: 2 x 400G DR4 twin-port OSFP, flat top, 2 x MPO-12 APC, single-mode, 100 m
    form: flat OSFP 8x100G
    reach: {OS2: 100}
  MMS4X00-NS400: &dr4
    <<: *twin-dr4
    description: 400G DR4 OSFP, flat top, MPO-12 APC, single-mode, 100 m
    price: 700
    form: flat OSFP 4x100G
    watts: 9
    sockets: 1
    reach: {OS2: 100}
  MMS1X00-NS400:
    <<: *dr4
    description: 400G DR4 QSFP112, MPO-12 APC, single-mode, 100 m
    source: pi4, LinkX, which give both 100 m and 500 m; budget unconfirmed
    form: QSFP112 4x100G
  MMS4X50-NM: &twin-fr4
    <<: *twin-dr4
    description: 2 x 400G FR4 twin-port OSFP, finned, 2 x duplex LC UPC, single-mode, 2 km
    source: LinkX, pi4; budget and watts unconfirmed
    price: 1600
    media: FR
    connector: LC
    polish: UPC
    reach: {OS2: 2000}
    budget_db: {OS2: 4.0}

  MMA1U50-WS: &sr8
    manufacturer: NVIDIA
    description: 400G SR8 QSFP-DD, MPO-16 APC, multimode, 100 m
    source: NVIDIA 400G FAQ, FOTC; watts unconfirmed
    price: 280
    media: SR
    form: QSFP-DD 8x50G
    protocols: ethernet
    watts: 10
    connector: MPO-16
    polish: APC
    lanes: 8
    lane_gbps: 50
    reach: {OM3: 70, OM4: 100, OM5: 100}
    budget_db: {OM3: 1.8, OM4: 1.9, OM5: 1.9}
  MMS1V00-WM:
    <<: *dr4
    description: 400G DR4 QSFP-DD, MPO-12 APC, single-mode, 500 m
    source: NVIDIA 400G FAQ, pi4; budget and watts unconfirmed
    price: 500
    form: QSFP-DD 8x50G
    protocols: ethernet
    watts: 10
    reach: {OS2: 500}
  400G-FR4-QSFPDD:
    <<: *twin-fr4
    manufacturer: generic
    description: 400GBASE-FR4 QSFP-DD, duplex LC UPC, single-mode, 2 km
    source: IEEE 802.3cu at second hand; budget and watts unconfirmed
    price: 750
    form: QSFP-DD 8x50G
    protocols: ethernet
    watts: 10
    sockets: 1

  MMA1T00-HS:
    <<: *sr8
    description: HDR 200G SR4 QSFP56, MPO-12 UPC, multimode, 100 m
    source: LinkX, pi4; budget and watts unconfirmed
    price: 250
    form: QSFP56 4x50G
    protocols: infiniband
    watts: 4.5
    connector: MPO-12
    polish: UPC
    lanes: 4
  MMS1W50-HM:
    <<: *twin-fr4
    description: HDR 200G FR4 QSFP56, duplex LC UPC, single-mode, 2 km
    price: 600
    form: QSFP56 4x50G
    protocols: infiniband
    watts: 5.5
    sockets: 1
    lane_gbps: 50

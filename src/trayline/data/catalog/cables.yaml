# Cables that plug straight into cages. The last length is the reach. Prices are indicative, in USD.
# Diameters and weights are those of the thickest gauge that the part comes in, and are unconfirmed.
# So is the 0.3 m from a splitter's head to its breakout.
cables:
  MCP4Y10: &twin-dac
    manufacturer: NVIDIA
    description: Passive copper, 2 x 400G twin-port OSFP, finned both ends
    source: LinkX, pi4
    price: 220
    kind: dac
    protocols: [infiniband, ethernet]
    head: finned OSFP 8x100G
    watts: 0.1
    lengths: {0.5: MCP4Y10-N00A, 1: MCP4Y10-N001, 1.5: MCP4Y10-N01A, 2: MCP4Y10-N002}
    diameter_mm: 8.9
    weight_g_m: 140
  MCP4Y10-FLT:
    <<: *twin-dac
    description: Passive copper, 2 x 400G twin-port OSFP, flat top both ends
    head: flat OSFP 8x100G
    lengths: {0.5: MCP4Y10-N00A-FLT, 1: MCP4Y10-N001-FLT, 2: MCP4Y10-N002-FLT}
  MCA4J80: &twin-acc
    <<: *twin-dac
    description: Active copper, 2 x 400G twin-port OSFP, finned both ends, InfiniBand
    price: 650
    kind: acc
    protocols: infiniband
    watts: 1.5
    lengths: {3: MCA4J80-N003, 4: MCA4J80-N004, 5: MCA4J80-N005}
  MCA4J80-FTF:
    <<: *twin-acc
    description: Active copper, 2 x 400G twin-port OSFP, finned to flat top, InfiniBand
    leg: flat OSFP 8x100G
    lengths: {3: MCA4J80-N003-FTF}
  MCP7Y00: &split-dac
    <<: *twin-dac
    description: Passive copper splitter, finned twin-port OSFP to 2 x 400G flat-top OSFP
    price: 330
    leg: flat OSFP 4x100G
    legs: 2
    lengths: {1: MCP7Y00-N001, 1.5: MCP7Y00-N01A, 2: MCP7Y00-N002, 2.5: MCP7Y00-N02A, 3: MCP7Y00-N003}
  MCP7Y10:
    <<: *split-dac
    description: Passive copper splitter, finned twin-port OSFP to 2 x 400G QSFP112
    leg: QSFP112 4x100G
    lengths: {1: MCP7Y10-N001, 1.5: MCP7Y10-N01A, 2: MCP7Y10-N002, 2.5: MCP7Y10-N02A, 3: MCP7Y10-N003}
  MCA7J60: &split-acc
    <<: *split-dac
    description: Active copper splitter, finned twin-port OSFP to 2 x 400G flat-top OSFP
    price: 975
    kind: acc
    watts: [1.5, 0.6]
    lengths: {4: MCA7J60-N004, 5: MCA7J60-N005}
  MCA7J65:
    <<: *split-acc
    description: Active copper splitter, finned twin-port OSFP to 2 x 400G QSFP112
    leg: QSFP112 4x100G
    lengths: {4: MCA7J65-N004, 5: MCA7J65-N005}

  MCP1660-W:
    <<: *twin-dac
    description: Passive copper, 400G QSFP-DD, Ethernet
    source: NVIDIA 400G FAQ; the 1.5 m length is unconfirmed
    price: 150
    protocols: ethernet
    head: QSFP-DD 8x50G
    lengths: {0.5: MCP1660-W00AE30, 1: MCP1660-W001E30, 1.5: MCP1660-W01AE30, 2: MCP1660-W002E26}
  400G-AOC-QSFPDD: &aoc
    description: Active optical cable, 400G QSFP-DD, Ethernet
    source: NVIDIA 400G FAQ; watts, and lengths other than 3 m and 30 m, unconfirmed
    price: 650
    kind: aoc
    protocols: ethernet
    head: QSFP-DD 8x50G
    watts: 9
    lengths: [1, 3, 5, 7, 10, 15, 20, 30]
    diameter_mm: 3
    weight_g_m: 9

  MCP1650-H:
    <<: *twin-dac
    description: Passive copper, HDR 200G QSFP56
    source: NVIDIA's SONiC test cable list
    price: 90
    protocols: infiniband
    head: QSFP56 4x50G
    lengths: {0.5: MCP1650-H00AE30, 1: MCP1650-H001E30, 1.5: MCP1650-H01AE30, 2: MCP1650-H002E26}
    diameter_mm: 9.4
    weight_g_m: 100
  MFS1S00-H:
    <<: *aoc
    manufacturer: NVIDIA
    description: Active optical cable, HDR 200G QSFP56
    source: pi4
    price: 450
    protocols: infiniband
    head: QSFP56 4x50G
    watts: 5
    lengths:
      {3: MFS1S00-H003V, 5: MFS1S00-H005V, 10: MFS1S00-H010V, 15: MFS1S00-H015V, 20: MFS1S00-H020V,
       30: MFS1S00-H030V, 50: MFS1S00-H050V, 100: MFS1S00-H100V}

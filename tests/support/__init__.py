"""What the tests share: point sets, oracles, the contract and the differential test."""

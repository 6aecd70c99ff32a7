"""What the tests share: point sets, oracles, seeded cases and the differential test."""

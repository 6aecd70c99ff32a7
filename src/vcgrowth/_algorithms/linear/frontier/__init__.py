"""The frontier method: Whitney's formula on sets that have an order of low width."""

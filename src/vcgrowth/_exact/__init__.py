"""Exact linear algebra over the integers and modulo primes."""

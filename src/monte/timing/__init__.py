"""What the benchmark suite needs: workloads, pairing, machine facts and pytest hooks."""

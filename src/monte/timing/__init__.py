"""Measuring any workload: visits, verification, fresh processes and machine facts."""

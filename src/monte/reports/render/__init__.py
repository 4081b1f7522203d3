"""From figures and verdicts to sentences, tables, charts and exports."""

"""Rewrites docs/model.schema.json from the model file's types."""

from pathlib import Path

from engine.model_file import as_json, schema

if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs" / "model.schema.json").write_bytes(as_json(schema()))

"""Models from fairseq, and parallel text for it. fairseq itself is never needed."""

"""The editor's pages. Each needs a researcher, because drafts are not for viewers."""

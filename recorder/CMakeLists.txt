# The recorder and the importer.

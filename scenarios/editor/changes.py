from scenarios.wording.changes import ChangedRecord as ChangedRecord
from scenarios.wording.changes import changed_records as changed_records

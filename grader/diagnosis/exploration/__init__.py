"""The `exploration` task, in which students choose their own schedules."""

interface:
  display_name: "ControlRoom"
  short_description: "Queue, review and land tasks in one Git repository"
  default_prompt: "$control-room help"

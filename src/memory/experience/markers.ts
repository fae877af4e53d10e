/** The lines around a skill in a worker's task and answer. */
export const [BEGIN, END] = ['=== BEGIN SKILL ===', '=== END SKILL ==='];

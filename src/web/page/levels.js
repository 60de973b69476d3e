/** The computer's, from the weakest. */
export const LEVELS = ["random", "beginner", "easy", "medium", "hard", "strong", "best"];
export const TOP_LEVEL = LEVELS.length - 1;

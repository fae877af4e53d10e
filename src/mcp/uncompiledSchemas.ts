// Imported before any schema is made. Compiling a parser for each costs more than a session's few messages win back.
import * as z from 'zod';

z.config({ jitless: true });

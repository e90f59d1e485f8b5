/** The dashboard, before the key has been given. */

import { startKeyForm } from "./key.js";

startKeyForm(() => location.reload());

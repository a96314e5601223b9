/* The parts of forklift's checks that have files of their own. */
#ifndef CHECK_FORKLIFT_H
#define CHECK_FORKLIFT_H

#include "check/cases.h"

/* Both rewrite a long, low warehouse and its requests: around one winding corridor, or around a
 * corridor in which many fronts meet. It needs at least five rows, columns and requests. */
void dig_corridor(owned_instance *made, gm_random *random);
void dig_meetings(owned_instance *made, gm_random *random);

text_picture picture_warehouse(const gm_instance *instance);
text_picture picture_last_request(const gm_instance *instance);

#endif

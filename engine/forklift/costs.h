/* What each kernel costs on each kind of front. `bench/refit forklift` writes the numbers. */
#ifndef GM_FORKLIFT_COSTS_H
#define GM_FORKLIFT_COSTS_H

#include "forklift/forklift.h"

/* bench/costs/forklift.py has the workload that stands for each. */
typedef enum front {
    THIN,           /* many letters at random, and no holes */
    FEW_LETTERS,    /* the same with up to eight */
    FEW_HOLES,      /* cranes take a sixth of the cells, */
    HOLES,          /* two fifths, */
    MANY_HOLES,     /* half, */
    JOINED_HOLES,   /* or so many that floods cross the grid */
    PATCHES,        /* letters come in patches, of which a tile holds only a few */
    HOLLOW_PATCHES, /* and some are craned */
    FEW_PATCHES,    /* or there are few letters */
    MAZE,           /* one crane leaves winding corridors, */
    HALLS,          /* or straight ones, or rooms */
    STOPPED,        /* walls stop the front */
    FRONTS
} front;

/* What an instance has, or the nanoseconds that a kernel takes for each of it. */
typedef struct terms {
    float once;
    float border; /* rows and columns */
    float cells;
    float border_requests, cell_requests; /* those times the requests */
} terms;

/* For portable, for SSSE3 and NEON, for AVX2, and for AVX-512 with VBMI or without. */
/* clang-format off */
static const terms rates_of[][FRONTS][GM_TUNED] = {
    {
        /* refit: portable */
        [THIN][GM_FRONTIER] = {7050, 1.02, 0.132, 0.618, 9.89e-05},
        [THIN][GM_CHEQUERBOARD] = {5910, 43.2, 1.04, 0, 0.00821},
        [THIN][GM_STRIPS] = {28100, 0, 0.695, 2.24, 0.000971},
        [THIN][GM_TILES] = {12400, 0, 0.383, 0.574, 0.000521},
        [FEW_LETTERS][GM_FRONTIER] = {12000, 0, 0.764, 1.54, 0.00436},
        [FEW_LETTERS][GM_CHEQUERBOARD] = {0, 37.7, 1.33, 0, 0.0115},
        [FEW_LETTERS][GM_STRIPS] = {30900, 0, 1.02, 1.44, 0.00467},
        [FEW_LETTERS][GM_TILES] = {8100, 0, 0.391, 0.249, 0.00259},
        [FEW_HOLES][GM_FRONTIER] = {0, 0, 2.39, 0.926, 0.000413},
        [FEW_HOLES][GM_CHEQUERBOARD] = {0, 33, 1.88, 0, 0.0173},
        [FEW_HOLES][GM_STRIPS] = {14400, 0, 5.86, 3.47, 0.0026},
        [FEW_HOLES][GM_TILES] = {9160, 0, 2.69, 1.38, 0.00155},
        [HOLES][GM_FRONTIER] = {0, 0, 3.43, 0.77, 0.00105},
        [HOLES][GM_CHEQUERBOARD] = {0, 21.7, 1.89, 0, 0.0192},
        [HOLES][GM_STRIPS] = {6560, 0, 7.36, 3.02, 0.0104},
        [HOLES][GM_TILES] = {10900, 0, 3.56, 1.67, 0.00366},
        [MANY_HOLES][GM_FRONTIER] = {0, 0, 3.45, 1.45, 0.0028},
        [MANY_HOLES][GM_CHEQUERBOARD] = {0, 29.1, 2.08, 0, 0.0227},
        [MANY_HOLES][GM_STRIPS] = {0, 0, 10.3, 3.23, 0.0223},
        [MANY_HOLES][GM_TILES] = {19400, 0, 3.82, 2.76, 0.00731},
        [JOINED_HOLES][GM_FRONTIER] = {54.9, 0, 6.02, 0.846, 0.00814},
        [JOINED_HOLES][GM_CHEQUERBOARD] = {0, 34.3, 1.28, 0, 0.0349},
        [JOINED_HOLES][GM_STRIPS] = {0, 104, 10.8, 0, 0.0679},
        [JOINED_HOLES][GM_TILES] = {1290, 0, 11.2, 1.7, 0.00538},
        [PATCHES][GM_FRONTIER] = {176, 9.58, 0.464, 0.425, 0.000144},
        [PATCHES][GM_CHEQUERBOARD] = {0, 12.8, 0.77, 0.381, 0.00147},
        [PATCHES][GM_STRIPS] = {28100, 0, 0.421, 0.604, 0.000561},
        [PATCHES][GM_TILES] = {7020, 0, 0.105, 0.151, 0.00014},
        [HOLLOW_PATCHES][GM_FRONTIER] = {3500, 0, 5.53, 0.447, 0.00224},
        [HOLLOW_PATCHES][GM_CHEQUERBOARD] = {0, 23.9, 2.88, 0, 0.0168},
        [HOLLOW_PATCHES][GM_STRIPS] = {0, 0, 17.2, 0.979, 0.00256},
        [HOLLOW_PATCHES][GM_TILES] = {5470, 0, 4.61, 0.151, 0.000567},
        [FEW_PATCHES][GM_FRONTIER] = {8420, 0, 0.0351, 1.85, 0.00593},
        [FEW_PATCHES][GM_CHEQUERBOARD] = {5280, 36.4, 0.114, 0.237, 0.018},
        [FEW_PATCHES][GM_STRIPS] = {26300, 0, 0.551, 1.32, 0.00619},
        [FEW_PATCHES][GM_TILES] = {7170, 0, 0.0667, 0.296, 0.00286},
        [MAZE][GM_FRONTIER] = {0, 0, 8.27, 0, 0},
        [MAZE][GM_CHEQUERBOARD] = {0, 6.72, 4.62, 0, 0},
        [MAZE][GM_STRIPS] = {0, 0, 20.4, 0, 0},
        [MAZE][GM_TILES] = {0, 0, 11.7, 0, 0},
        [HALLS][GM_FRONTIER] = {0, 0, 14.5, 0, 0},
        [HALLS][GM_CHEQUERBOARD] = {0, 0, 12.9, 0, 0},
        [HALLS][GM_STRIPS] = {0, 0, 36.7, 0, 0},
        [HALLS][GM_TILES] = {0, 0, 9.28, 0, 0},
        [STOPPED][GM_FRONTIER] = {16800, 0, 0.78, 0, 0},
        [STOPPED][GM_CHEQUERBOARD] = {28000, 0, 4.52, 0, 0},
        [STOPPED][GM_STRIPS] = {77200, 0, 2.25, 0, 0},
        [STOPPED][GM_TILES] = {39100, 0, 1.22, 0, 0},
        /* refit: end */
    },
    {
        /* refit: sse */
        [THIN][GM_FRONTIER] = {1090, 0, 0.226, 0.576, 0.000829},
        [THIN][GM_CHEQUERBOARD] = {487, 0.652, 0.167, 0.0169, 0.00725},
        [THIN][GM_STRIPS] = {2420, 0, 0, 0.315, 0.000246},
        [THIN][GM_TILES] = {4200, 0, 0.19, 0.599, 0.00119},
        [FEW_LETTERS][GM_FRONTIER] = {13100, 0, 0, 0.397, 0.00776},
        [FEW_LETTERS][GM_CHEQUERBOARD] = {708, 1.32, 0.14, 0, 0.00872},
        [FEW_LETTERS][GM_STRIPS] = {5130, 0, 0, 0.416, 0.000442},
        [FEW_LETTERS][GM_TILES] = {8530, 0, 0.063, 0.145, 0.00503},
        [FEW_HOLES][GM_FRONTIER] = {1400, 0, 0.339, 0.809, 0.000844},
        [FEW_HOLES][GM_CHEQUERBOARD] = {317, 0, 0.0131, 0, 0.0165},
        [FEW_HOLES][GM_STRIPS] = {1230, 0, 0.0776, 0.861, 0.00135},
        [FEW_HOLES][GM_TILES] = {7300, 0, 0.483, 0.717, 0.00274},
        [HOLES][GM_FRONTIER] = {3730, 0, 0.237, 1.09, 0.00157},
        [HOLES][GM_CHEQUERBOARD] = {1050, 0, 0, 0, 0.0187},
        [HOLES][GM_STRIPS] = {4990, 0, 0, 1.02, 0.00213},
        [HOLES][GM_TILES] = {8730, 0, 0.21, 1, 0.00248},
        [MANY_HOLES][GM_FRONTIER] = {7820, 0, 0.601, 1.02, 0.00665},
        [MANY_HOLES][GM_CHEQUERBOARD] = {0, 0, 0.205, 0, 0.021},
        [MANY_HOLES][GM_STRIPS] = {11000, 0, 0.15, 1.13, 0.00604},
        [MANY_HOLES][GM_TILES] = {8230, 0, 0.608, 1.08, 0.00523},
        [JOINED_HOLES][GM_FRONTIER] = {0, 0, 5.16, 0.115, 0.0105},
        [JOINED_HOLES][GM_CHEQUERBOARD] = {0, 0, 0, 0, 0.0359},
        [JOINED_HOLES][GM_STRIPS] = {0, 0, 5.77, 0, 0.027},
        [JOINED_HOLES][GM_TILES] = {0, 0, 4.39, 0.547, 0.00306},
        [PATCHES][GM_FRONTIER] = {0, 0, 0.412, 0.366, 0.00015},
        [PATCHES][GM_CHEQUERBOARD] = {5160, 0, 0.161, 0, 0.00375},
        [PATCHES][GM_STRIPS] = {0, 0, 0, 0.3, 0.000228},
        [PATCHES][GM_TILES] = {1140, 0, 0.119, 0.082, 0.000149},
        [HOLLOW_PATCHES][GM_FRONTIER] = {3480, 0, 1.93, 0.437, 0.00149},
        [HOLLOW_PATCHES][GM_CHEQUERBOARD] = {0, 0, 0.578, 0, 0.0111},
        [HOLLOW_PATCHES][GM_STRIPS] = {16700, 0, 1.62, 0.243, 0.00468},
        [HOLLOW_PATCHES][GM_TILES] = {4260, 0, 0.372, 0.124, 0.001},
        [FEW_PATCHES][GM_FRONTIER] = {16900, 0, 0.264, 0.217, 0.0082},
        [FEW_PATCHES][GM_CHEQUERBOARD] = {1130, 0, 0.301, 0, 0.00747},
        [FEW_PATCHES][GM_STRIPS] = {5710, 3.05, 0, 0.379, 0.000896},
        [FEW_PATCHES][GM_TILES] = {6950, 0, 0.186, 0.0171, 0.00322},
        [MAZE][GM_FRONTIER] = {0, 0, 6.66, 0, 0},
        [MAZE][GM_CHEQUERBOARD] = {0, 0, 1.77, 0, 0},
        [MAZE][GM_STRIPS] = {0, 0, 8.01, 0, 0},
        [MAZE][GM_TILES] = {0, 0, 4.53, 0, 0},
        [HALLS][GM_FRONTIER] = {0, 0, 12.1, 0, 0},
        [HALLS][GM_CHEQUERBOARD] = {0, 0, 7.96, 0, 0},
        [HALLS][GM_STRIPS] = {0, 0, 13.6, 0, 0},
        [HALLS][GM_TILES] = {0, 0, 3.41, 0, 0},
        [STOPPED][GM_FRONTIER] = {22500, 0, 0.697, 0, 0},
        [STOPPED][GM_CHEQUERBOARD] = {9950, 0, 1.34, 0, 0},
        [STOPPED][GM_STRIPS] = {19500, 46.4, 0, 0, 0},
        [STOPPED][GM_TILES] = {21800, 9.12, 0.149, 0, 0},
        /* refit: end */
    },
    {
        /* refit: avx2 */
        [THIN][GM_FRONTIER] = {4810, 0, 0.28, 0.294, 0.00171},
        [THIN][GM_CHEQUERBOARD] = {357, 0, 0, 0.0122, 0.00532},
        [THIN][GM_STRIPS] = {3290, 0, 0, 0.251, 0},
        [THIN][GM_TILES] = {4220, 0, 0.103, 0.359, 0.000785},
        [FEW_LETTERS][GM_FRONTIER] = {5540, 0, 0.494, 0.285, 0.00116},
        [FEW_LETTERS][GM_CHEQUERBOARD] = {0, 0.213, 0.293, 0, 0.00349},
        [FEW_LETTERS][GM_STRIPS] = {5940, 3.84, 0.00566, 0.257, 0},
        [FEW_LETTERS][GM_TILES] = {3590, 0, 0.218, 0.203, 0.00143},
        [FEW_HOLES][GM_FRONTIER] = {4320, 0, 0.442, 0.502, 0.00189},
        [FEW_HOLES][GM_CHEQUERBOARD] = {0, 0, 0.223, 0, 0.00858},
        [FEW_HOLES][GM_STRIPS] = {5010, 0, 0.0538, 0.564, 0.000456},
        [FEW_HOLES][GM_TILES] = {6970, 0, 0.274, 0.501, 0.00175},
        [HOLES][GM_FRONTIER] = {7410, 0, 0.429, 0.467, 0.00458},
        [HOLES][GM_CHEQUERBOARD] = {0, 0, 0.144, 0, 0.0109},
        [HOLES][GM_STRIPS] = {5840, 0, 0, 0.719, 0.0013},
        [HOLES][GM_TILES] = {6390, 0, 0.295, 0.608, 0.00258},
        [MANY_HOLES][GM_FRONTIER] = {10500, 0, 0.737, 0.0542, 0.00837},
        [MANY_HOLES][GM_CHEQUERBOARD] = {0, 0, 0.0666, 0, 0.0115},
        [MANY_HOLES][GM_STRIPS] = {6260, 0, 0.203, 0.459, 0.00318},
        [MANY_HOLES][GM_TILES] = {7840, 0, 0.396, 0.328, 0.00413},
        [JOINED_HOLES][GM_FRONTIER] = {0, 0, 2.58, 0, 0.0144},
        [JOINED_HOLES][GM_CHEQUERBOARD] = {0, 0.188, 0.0941, 0, 0.0131},
        [JOINED_HOLES][GM_STRIPS] = {0, 0, 1.78, 0, 0.0289},
        [JOINED_HOLES][GM_TILES] = {0, 0, 2.85, 0, 0.00314},
        [PATCHES][GM_FRONTIER] = {5130, 0, 0.0455, 0.301, 0.000901},
        [PATCHES][GM_CHEQUERBOARD] = {1560, 0, 0.0487, 0.0275, 0.00268},
        [PATCHES][GM_STRIPS] = {2280, 0, 0, 0.185, 0.000265},
        [PATCHES][GM_TILES] = {3130, 0, 0, 0.0953, 0.000171},
        [HOLLOW_PATCHES][GM_FRONTIER] = {2330, 0, 2.44, 0, 0.00266},
        [HOLLOW_PATCHES][GM_CHEQUERBOARD] = {0, 0, 0.287, 0, 0.00688},
        [HOLLOW_PATCHES][GM_STRIPS] = {1920, 0, 2.5, 0, 0.0026},
        [HOLLOW_PATCHES][GM_TILES] = {2840, 0, 0.575, 0.0266, 0.00058},
        [FEW_PATCHES][GM_FRONTIER] = {4820, 0, 0.242, 0.293, 0.00199},
        [FEW_PATCHES][GM_CHEQUERBOARD] = {260, 0.878, 0.0877, 0, 0.00436},
        [FEW_PATCHES][GM_STRIPS] = {3940, 0, 0, 0.279, 1.45e-05},
        [FEW_PATCHES][GM_TILES] = {2390, 0, 0.0492, 0.157, 0.00113},
        [MAZE][GM_FRONTIER] = {0, 0, 4.25, 0, 0},
        [MAZE][GM_CHEQUERBOARD] = {0, 0, 0.852, 0, 0},
        [MAZE][GM_STRIPS] = {0, 0, 4, 0, 0},
        [MAZE][GM_TILES] = {0, 0, 3.15, 0, 0},
        [HALLS][GM_FRONTIER] = {10900, 0, 7.22, 0, 0},
        [HALLS][GM_CHEQUERBOARD] = {0, 0, 2.6, 0, 0},
        [HALLS][GM_STRIPS] = {10900, 0, 7.22, 0, 0},
        [HALLS][GM_TILES] = {3070, 0, 1.8, 0, 0},
        [STOPPED][GM_FRONTIER] = {23100, 0, 0.428, 0, 0},
        [STOPPED][GM_CHEQUERBOARD] = {2080, 0, 0.885, 0, 0},
        [STOPPED][GM_STRIPS] = {8430, 31.1, 0.00498, 0, 0},
        [STOPPED][GM_TILES] = {5590, 25.6, 0.0445, 0, 0},
        /* refit: end */
    },
    {
        /* refit: avx512 */
        [THIN][GM_FRONTIER] = {4910, 0, 0.794, 0.144, 0.00105},
        [THIN][GM_CHEQUERBOARD] = {1190, 0, 0.224, 0, 0.00181},
        [THIN][GM_STRIPS] = {6780, 2.03, 0.0895, 0.104, 7.46e-05},
        [THIN][GM_TILES] = {5850, 0, 0.382, 0.194, 0.000766},
        [FEW_LETTERS][GM_FRONTIER] = {4040, 0, 0.335, 0.187, 0.00073},
        [FEW_LETTERS][GM_CHEQUERBOARD] = {1260, 0.313, 0, 0, 0.00282},
        [FEW_LETTERS][GM_STRIPS] = {5200, 0.885, 0.0181, 0.154, 0},
        [FEW_LETTERS][GM_TILES] = {3550, 0, 0.0352, 0.24, 0.00101},
        [FEW_HOLES][GM_FRONTIER] = {6760, 0, 0.518, 0.295, 0.00211},
        [FEW_HOLES][GM_CHEQUERBOARD] = {888, 0, 0.16, 0, 0.00575},
        [FEW_HOLES][GM_STRIPS] = {9390, 0, 0.075, 0.323, 0.000259},
        [FEW_HOLES][GM_TILES] = {8220, 0, 0.37, 0.318, 0.00194},
        [HOLES][GM_FRONTIER] = {7200, 0, 0.312, 0.26, 0.00637},
        [HOLES][GM_CHEQUERBOARD] = {585, 0, 0, 0.0146, 0.00771},
        [HOLES][GM_STRIPS] = {6090, 0, 0, 0.499, 0.00125},
        [HOLES][GM_TILES] = {7660, 0, 0.162, 0.339, 0.00423},
        [MANY_HOLES][GM_FRONTIER] = {7460, 0, 0.737, 0.281, 0.00942},
        [MANY_HOLES][GM_CHEQUERBOARD] = {0, 0.55, 0.347, 0, 0.00617},
        [MANY_HOLES][GM_STRIPS] = {8410, 0, 0.14, 0.633, 0.00225},
        [MANY_HOLES][GM_TILES] = {7280, 0, 0.415, 0.519, 0.00471},
        [JOINED_HOLES][GM_FRONTIER] = {0, 0, 1.34, 0.0372, 0.0235},
        [JOINED_HOLES][GM_CHEQUERBOARD] = {846, 0.947, 0, 0, 0.0104},
        [JOINED_HOLES][GM_STRIPS] = {0, 1.88, 1.07, 0, 0.0286},
        [JOINED_HOLES][GM_TILES] = {0, 0, 2.05, 0.126, 0.0051},
        [PATCHES][GM_FRONTIER] = {4970, 0, 0.653, 0.132, 0.00111},
        [PATCHES][GM_CHEQUERBOARD] = {2180, 0, 0.0536, 0, 0.00226},
        [PATCHES][GM_STRIPS] = {5980, 0, 0.0343, 0.137, 0.000189},
        [PATCHES][GM_TILES] = {7110, 0, 0.054, 0.0775, 0.000193},
        [HOLLOW_PATCHES][GM_FRONTIER] = {8550, 0, 1.19, 0, 0.00436},
        [HOLLOW_PATCHES][GM_CHEQUERBOARD] = {778, 0, 0, 0, 0.00881},
        [HOLLOW_PATCHES][GM_STRIPS] = {7400, 0, 1.38, 0.00835, 0.00279},
        [HOLLOW_PATCHES][GM_TILES] = {5260, 0, 0.177, 0.132, 0.000764},
        [FEW_PATCHES][GM_FRONTIER] = {4830, 0, 0.259, 0.238, 0.00184},
        [FEW_PATCHES][GM_CHEQUERBOARD] = {1150, 1.1, 0.00607, 0, 0.00275},
        [FEW_PATCHES][GM_STRIPS] = {5000, 1.38, 0, 0.221, 8.51e-05},
        [FEW_PATCHES][GM_TILES] = {2980, 0, 0, 0.264, 0.00135},
        [MAZE][GM_FRONTIER] = {0, 0, 2.93, 0, 0},
        [MAZE][GM_CHEQUERBOARD] = {0, 0, 0.63, 0, 0},
        [MAZE][GM_STRIPS] = {0, 0, 2.79, 0, 0},
        [MAZE][GM_TILES] = {0, 0, 2.33, 0, 0},
        [HALLS][GM_FRONTIER] = {12400, 0, 5.38, 0, 0},
        [HALLS][GM_CHEQUERBOARD] = {0, 0, 2.07, 0, 0},
        [HALLS][GM_STRIPS] = {12400, 0, 5.38, 0, 0},
        [HALLS][GM_TILES] = {4600, 0, 1.34, 0, 0},
        [STOPPED][GM_FRONTIER] = {23000, 0, 0.358, 0, 0},
        [STOPPED][GM_CHEQUERBOARD] = {2430, 0, 0.589, 0, 0},
        [STOPPED][GM_STRIPS] = {7390, 30.8, 0, 0, 0},
        [STOPPED][GM_TILES] = {4900, 28.3, 0.0568, 0, 0},
        /* refit: end */
    },
};
/* clang-format on */

#endif

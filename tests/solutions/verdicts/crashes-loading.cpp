int *volatile nowhere, sixteen = *nowhere;

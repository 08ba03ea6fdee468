<featureModel><struct><and name="Viewer"><feature name="Cache"/></and></struct></featureModel>
